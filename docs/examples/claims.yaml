# Both studies on three corpora each: ./run --configfile docs/examples/claims.yaml
run: [arabic-digits, commands-zhang, fsdd, arabic-joshi, commands, grid-s1]
experiments:
  fsdd: &in-full {readings: all, seed: [1, 2, 3]}
  grid-s1: *in-full
  commands-zhang:
    <<: *in-full
    study: zhang
    corpus: {format: speech-commands}
    methods: [baseline, ss, soft-decision, rejection, rejection-fullband, rejection-subband]
  arabic-joshi:
    <<: *in-full
    study: joshi
    corpus:
      format: arabic-commands
      words: [zero, one, two, three, four, five, six, seven, eight, nine]
      join: true
    mixtures: 4
    methods: [rate32, mfcc, cmn, md, cor-rate32-mfcc, cor-rate32-cmn, cor-md-mfcc, cor-md-cmn]
