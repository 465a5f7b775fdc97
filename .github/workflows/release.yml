name: release
on:
  release:
    types: [released]
permissions:
  contents: read
concurrency: release
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - name: The tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - run: .ci/run
  major-tag:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - name: Move the major tag, unless this release mends an older minor version
        run: |
          major=${GITHUB_REF_NAME%%.*}
          newest=$(git tag --list "$major.*.*" --sort=-version:refname | grep -v -e - | head -n 1)
          if [ "$newest" = "$GITHUB_REF_NAME" ]; then git push --force origin "HEAD:refs/tags/$major"; fi
