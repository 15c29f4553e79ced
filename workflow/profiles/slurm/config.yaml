# streamfuse run --profile slurm
# Add your site's settings on the command line, such as
#   --default-resources slurm_partition=short slurm_account=speech
executor: slurm
jobs: 100
# The most that one Slurm job asks for.
cores: 8
local-cores: 1
# A retry gets more memory and time.
retries: 1
latency-wait: 60
slurm-init-seconds-before-status-checks: 5

# These jobs take seconds, less than Slurm needs to start one, so they go in batches.
groups:
  noise: noises
  mix: mixtures
  test_features: features
  decode: decoding
  sensitivity: sensitivities
group-components:
  noises: 8
  mixtures: 16
  features: 32
  decoding: 32
  sensitivities: 16
