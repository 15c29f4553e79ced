"""The figures that the two papers print."""

# Our generated noises, and the NOISEX-92 ones whose published figures stand beside them.
STANDS_FOR = {"hiss": "white", "engine": "f16", "workshop": "factory1"}

# Zhang's Tables I and II: clean, then 20, 15, 10 and 5 dB of white, F16 and factory noise.
_ZHANG = {
    "baseline": "99.1  64.6 42.6 21.8 11.9  96.3 89.7 65.3 29.3  96.3 87.4 60.6 26.8",
    "ss": "99.1  93.6 88.2 72.1 42.6  92.6 91.0 84.5 64.5  87.5 86.6 81.7 64.3",
    "soft-decision": "97.7  96.6 92.5 81.1 55.8  97.6 96.1 90.7 72.8  97.4 95.0 88.5 67.5",
    "rejection": "98.4  96.1 93.6 83.1 60.2  98.1 96.0 90.0 73.2  97.2 95.4 90.6 72.4",
    "rejection-fullband": "98.6  95.5 91.6 79.4 54.6  97.1 94.9 88.7 70.8  97.1 94.3 87.7 70.2",
    "rejection-subband": "98.0  95.6 89.5 74.7 48.1  97.5 96.1 91.6 73.0  96.6 93.4 86.2 63.5",
}
# Joshi's Tables I and II: clean, then 18, 12 and 6 dB of factory noise.
_JOSHI = {
    "rate32": "94.64 - - -",
    "mfcc": "95.15 83.33 73.9 64.7",
    "cmn": "81.49 66.0 61.6 60.3",
    "md": "- 76.5 73.3 67.4",
    "cor-rate32-mfcc": "94.04 - - -",
    "cor-rate32-cmn": "95.22 - - -",
    "cor-md-mfcc": "- 84.5 76.7 67.5",
    "cor-md-cmn": "- 88.6 81.8 73.5",
}
# Joshi's Tables III to V: utterances top and bottom ranked, of 555.
_RANKED_UTTERANCES = 555
_RANKS = {
    "18": {"md": (109, 161), "cor-md-mfcc": (230, 30), "cor-md-cmn": (390, 16)},
    "12": {"md": (142, 139), "cor-md-mfcc": (193, 60), "cor-md-cmn": (383, 29)},
    "6": {"md": (189, 181), "cor-md-mfcc": (161, 138), "cor-md-cmn": (368, 54)},
}
_ACCURACIES = {
    (study, method, *condition): float(figure)
    for study, table, noises, snrs in (
        ("zhang", _ZHANG, ("white", "f16", "factory1"), ("20", "15", "10", "5")),
        ("joshi", _JOSHI, ("factory1",), ("18", "12", "6")),
    )
    for method, row in table.items()
    for condition, figure in zip(
        [("none", "clean"), *((noise, snr) for noise in noises for snr in snrs)],
        row.split(),
        strict=True,
    )
    if figure != "-"
}


def published_accuracy(study: str, method: str, noise: str, snr: str) -> float | None:
    return _ACCURACIES.get((study, method, STANDS_FOR.get(noise, noise), snr))


def published_ranks(method: str, noise: str, snr: str) -> list[float | None]:
    """Percent top ranked and bottom ranked."""
    counts = _RANKS.get(snr, {}).get(method) if STANDS_FOR.get(noise, noise) == "factory1" else None
    return [100 * count / _RANKED_UTTERANCES for count in counts] if counts else [None, None]
