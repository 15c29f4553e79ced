# streamfuse's settings. docs/configuration.md lists every key.
# Paths are relative to the folder that you run in.

# The experiments to build. `./run open` and `./run papers` choose their own.
run: [demo-digits, demo-grid]
# One seed, or a list, for the experiments that have none of their own. Tables pool the seeds.
seed: 1

# The folder of TIDIGITS (LDC93S10), for `./run papers`.
tidigits: null

# An experiment needs a study (zhang or joshi) and a corpus. It may also set
# noises, snrs, methods, readings, seed, sample_rate and mixtures; the rest comes from the study.
experiments:
  # Synthetic speech in generated noise: a demonstration, not a replication.
  demo-digits:
    study: zhang
    corpus: {format: synthetic}
    sample_rate: 16000
    noises: [hiss, engine, workshop]
    readings: [power, mel-gentle]
  demo-grid:
    study: joshi
    corpus: {format: synthetic}
    noises: [workshop]
    readings: [energy, c0]
    mixtures: 4

  # These corpora are downloaded, unless you give a `path` to a local copy.
  fsdd:
    study: zhang
    corpus: {format: fsdd}
    sample_rate: 8000
  grid-s1:
    study: joshi
    corpus: {format: grid, speakers: [s1]}
    mixtures: 4
  audiomnist:
    study: zhang
    corpus: {format: audiomnist}
    readings: all
    seed: [1, 2, 3]
  grid:
    study: joshi
    corpus: {format: grid}
    readings: all
    seed: [1, 2, 3]
  arabic-digits:
    study: zhang
    corpus:
      format: arabic-commands
      words: [zero, one, two, three, four, five, six, seven, eight, nine]
      join: true
    readings: all
    seed: [1, 2, 3]
  arabic-commands:
    study: joshi
    corpus: {format: arabic-commands}
    mixtures: 4
  commands:
    study: joshi
    corpus: {format: speech-commands}
    mixtures: 4
    readings: all
    seed: [1, 2, 3]

  tidigits:
    study: zhang
    corpus: {format: tidigits}
    readings: all
    seed: [1, 2, 3]

  # Your own recordings, listed in a table of path, text and speaker:
  # mine:
  #   study: zhang
  #   corpus: {format: table, path: recordings/table.csv}
  #   noises: [cafe]
  #   snrs: [clean, 15, 5]

# NOISEX-92's white, f16, factory1 and m109 are downloaded, unless you give a `path`.
# hiss, engine and workshop are generated.
noises:
  # cafe: {path: recordings/cafe.wav}

# New combinations of models and likelihoods; docs/extending.md has more.
methods:
  # md-mva:
  #   streams: [{model: ratemap, likelihood: hard-mask}, {model: mva, weight: [1, 0.5]}]
