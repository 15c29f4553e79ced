# The methods, noises and downloads that every configuration starts from.
# A list of numbers is a grid for tuning; its first value wins a tie. One that ends in ...
# grows for as long as its smallest or largest value wins.

methods:
  baseline:
    origin: paper
    streams: &two-streams [{model: fullband, weight: 0.5}, {model: subband, weight: 0.5}]
  ss:
    origin: paper
    streams: *two-streams
    subtraction: true
  soft-decision:
    origin: paper
    streams:
      - {model: fullband, likelihood: soft-decision, weight: 0.5}
      - {model: subband, likelihood: soft-decision, weight: 0.5}
    subtraction: true
    threshold: [0, -30, -10, -5, 5, ...]
    slope: [0.4, 0.2, 0.8, ...]
  rejection:
    origin: paper
    streams:
      - {model: fullband, likelihood: rejection, weight: 0.5}
      - {model: subband, likelihood: rejection, weight: 0.5}
    subtraction: true
  rejection-fullband:
    origin: paper
    streams: [{model: fullband, likelihood: rejection}]
    subtraction: true
  rejection-subband:
    origin: paper
    streams: [{model: subband, likelihood: rejection}]
    subtraction: true

  rate32: {origin: paper, streams: [{model: ratemap}]}
  mfcc: {origin: paper, streams: [{model: mfcc}]}
  cmn: {origin: paper, streams: [{model: cmn}]}
  md:
    origin: paper
    streams: [&md {model: ratemap, likelihood: hard-mask}]
    threshold: &thresholds [7, 4, 1, 10, ...]
  cor-rate32-mfcc: {origin: paper, streams: [{model: ratemap}, {model: mfcc}]}
  cor-rate32-cmn: {origin: paper, streams: [{model: ratemap}, {model: cmn}]}
  cor-md-mfcc: {origin: paper, streams: [*md, {model: mfcc}], threshold: *thresholds}
  cor-md-cmn: {origin: paper, streams: [*md, {model: cmn}], threshold: *thresholds}

  md-soft:
    streams: [&md-soft {model: ratemap, likelihood: soft-mask}]
    threshold: &soft-thresholds [0, 3, -3, 6, ...]
    slope: &slopes [0.3, 0.15, 0.6, ...]
  cor-weighted:
    streams: [*md-soft, {model: cmn, weight: [0.1, 0.05, 0.2, 0.5, ...]}]
    threshold: *soft-thresholds
    slope: *slopes
  mva: {streams: [{model: mva}]}
  vts: {streams: [{model: mfcc, likelihood: vts}]}
  network: {lead: mfcc, streams: [{model: network}]}
  adaptive:
    penalty: 10
    streams: [{model: mfcc, likelihood: vts, weight: 0.15}, {model: network}]

  md-oracle:
    origin: reference
    streams: [{model: ratemap, likelihood: oracle-mask}]
    threshold: *thresholds
  network-matched:
    origin: reference
    lead: mfcc
    streams: [{model: network}]
    network: {noise: test}

noises:
  hiss: {generator: hiss}
  engine: {generator: engine}
  workshop: {generator: workshop}
  white:
    download:
      - url: https://raw.githubusercontent.com/speechdnn/Noises/ea0eae0c5f43435a43ddc5fe72510767e7b04186/NoiseX-92/white.wav
        checksum: git:d63cb0fa6384193d32509c3e546f7e69f3d30878
      - url: https://spib.linse.ufsc.br/data/noise/white.mat
  f16:
    download:
      - url: https://raw.githubusercontent.com/speechdnn/Noises/ea0eae0c5f43435a43ddc5fe72510767e7b04186/NoiseX-92/f16.wav
        checksum: git:ac20d2d2c07719679ecc628094f3240b67bbd831
      - url: https://spib.linse.ufsc.br/data/noise/f16.mat
  factory1:
    download:
      - url: https://raw.githubusercontent.com/speechdnn/Noises/ea0eae0c5f43435a43ddc5fe72510767e7b04186/NoiseX-92/factory1.wav
        checksum: git:10c8ab6d1ccdc1b71b342be588b2dd5dc2494a82
      - url: https://spib.linse.ufsc.br/data/noise/factory1.mat
  m109:  # the copy on GitHub is another recording, of 8 kHz and 8 bits
    download:
      - url: https://spib.linse.ufsc.br/data/noise/m109.mat

downloads:
  grid:
    - url: https://zenodo.org/records/3625687/files/audio_25k.zip
      checksum: md5:4b3ac37b1a258f55d1eebe657de491a9
  audiomnist:
    - url: https://github.com/soerenab/AudioMNIST/archive/544b0f4bc65227e54332e665d5e02c24be6732c2.zip
      recordings: 30000
  fsdd:
    - url: https://github.com/Jakobovski/free-spoken-digit-dataset/archive/26eb9aaf76e81b692f806f9140c2d2777410d7a1.zip
      recordings: 3000
  arabic-commands:
    - url: https://github.com/abdulkaderghandoura/arabic-speech-commands-dataset/archive/72f3438212ff6cf8fbe5ae8068361840646429bd.zip
      recordings: 12008  # 8 are of background noise
  speech-commands:
    - url: https://storage.googleapis.com/download.tensorflow.org/data/speech_commands_test_set_v0.02.tar.gz
      checksum: sha256:cc2a00c1147c2254e9be3fa0f779d8c17421dc349b86366567a8edfa9acd51df
