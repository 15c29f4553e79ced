# The papers' claims on three kinds of corpus: ./run --configfile docs/examples/claims.yaml
run: [arabic-digits, commands-zhang, fsdd, arabic-joshi, commands, grid-s1]
experiments:
  arabic-digits: &zhang
    study: zhang
    methods: [baseline, ss, soft-decision, rejection, rejection-fullband, rejection-subband]
    readings: all
    seed: [1, 2, 3]
  commands-zhang: {<<: *zhang, corpus: {format: speech-commands}}
  fsdd: *zhang
  commands: &joshi
    study: joshi
    methods: [rate32, mfcc, cmn, md, cor-rate32-mfcc, cor-rate32-cmn, cor-md-mfcc, cor-md-cmn]
    mixtures: 4
    readings: all
    seed: [1, 2, 3]
  arabic-joshi:
    <<: *joshi
    corpus:
      format: arabic-commands
      words: [zero, one, two, three, four, five, six, seven, eight, nine]
      join: true
  grid-s1: *joshi
