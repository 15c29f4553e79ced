# ./run --configfile docs/examples/own.yaml
run: [demo-digits]
methods:
  root:
    streams: [{model: docs/examples/root_cepstra.py}]
  clipped:
    streams: [{model: cmn, likelihood: docs/examples/clipped.py}]
    options: {limit: [3, 2]}
experiments:
  demo-digits: {methods: [cmn, root, clipped], snrs: [clean, 10]}
