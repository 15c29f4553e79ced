"""One module for each rule. Its `run` takes the rule's inputs, outputs and params by name."""
