"""As `features`. It is a rule of its own so that a cluster can run these small jobs in batches."""

from streamfuse.steps.features import run

__all__ = ["run"]
