# FSDD with each speaker left out in turn: ./run --configfile docs/examples/unseen-speakers.yaml
run: [george, jackson, lucas, nicolas, theo, yweweler]
experiments:
  george: &left-out
    study: zhang
    corpus: &fsdd {format: fsdd, test_per_speaker: 75, test_speakers: [george]}
    sample_rate: 8000
    subtraction_floor: [0.3, 0.1, 0.2, 0.4, 0.5, ...]
    noises: [white, f16, factory1, m109]
    methods: [ss, soft-decision, rejection, vts, adaptive]
  jackson: {<<: *left-out, corpus: {<<: *fsdd, test_speakers: [jackson]}}
  lucas: {<<: *left-out, corpus: {<<: *fsdd, test_speakers: [lucas]}}
  nicolas: {<<: *left-out, corpus: {<<: *fsdd, test_speakers: [nicolas]}}
  theo: {<<: *left-out, corpus: {<<: *fsdd, test_speakers: [theo]}}
  yweweler: {<<: *left-out, corpus: {<<: *fsdd, test_speakers: [yweweler]}}
