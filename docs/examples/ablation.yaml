# What each part of `adaptive` adds: ./run --configfile docs/examples/ablation.yaml
run: [fsdd]
methods:
  network-clean: {streams: [{model: network}], network: {noise: none, voices: false, members: 1, warps: false}}
  network-noise: {streams: [{model: network}], network: {voices: false, members: 1, warps: false}}
  network-voices: {streams: [{model: network}], network: {members: 1, warps: false}}
  network-pair: {streams: [{model: network}], network: {warps: false}}
experiments:
  fsdd:
    methods: [vts, network-clean, network-noise, network-voices, network-pair, network, adaptive]
