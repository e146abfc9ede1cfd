"""The checks of `companion doctor`. Each gives findings, and none depends on another having passed."""
