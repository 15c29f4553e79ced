"""The marks that begin the lines of a job's log that are read back."""

ERROR_MARK, TIMING_MARK = "Error: ", "Timing: "
