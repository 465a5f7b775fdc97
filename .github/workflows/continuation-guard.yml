name: continuation-guard
on:
  push:
    branches: [main]
  pull_request:
    types: [opened, synchronize, reopened, edited]
  pull_request_review:
    types: [submitted, dismissed]
permissions:
  contents: read
  pull-requests: read
jobs:
  sidecars:
    runs-on: ubuntu-latest
    steps:
      # Only to get this commit's own build of the action.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./
