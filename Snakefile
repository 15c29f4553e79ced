"""From a corpus to the tables of both papers. config.yaml holds the settings."""


include: "workflow/rules/common.smk"
include: "workflow/rules/reruns.smk"
include: "workflow/rules/lookups.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/mixing.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/training.smk"
include: "workflow/rules/decoding.smk"
include: "workflow/rules/results.smk"


rule all:
    """The experiments that `run` lists."""
    default_target: True
    input:
        results_of(*project.settings.run),
        rules.summary.output,


rule open:
    """Both studies on open corpora."""
    input:
        results_of("audiomnist", "grid"),
        rules.summary.output,


rule papers:
    """The full replication, on TIDIGITS and GRID."""
    input:
        results_of("tidigits", "grid"),
        rules.summary.output,
