// Stands in for `debug` in the bundles. With DEBUG=* set, simple-git would log the token.
function debug(namespace) {
  return Object.assign(() => {}, { namespace, enabled: false, extend: debug });
}

module.exports = Object.assign(debug, { formatters: {}, enable() {} });
