// The action names its few routes itself, so Octokit's table of a thousand need not be built at each start.
export const restEndpointMethods = () => ({});
