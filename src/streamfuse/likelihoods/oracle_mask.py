"""Missing data with a hard mask on the true SNR: the most that a mask can give."""

from dataclasses import replace

from streamfuse.likelihoods import hard_mask

LIKELIHOOD = replace(hard_mask.LIKELIHOOD, front_end="oracle", is_reference=True)
