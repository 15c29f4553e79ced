# .venv/bin/pip install torch transformers
# ./run --configfile docs/examples/whisper.yaml
run: [fsdd]
methods:
  whisper:
    recogniser: docs/examples/whisper.py
    options: {model: openai/whisper-tiny}
experiments:
  fsdd: {methods: [adaptive, whisper], noises: [factory1], snrs: [clean, 10]}
