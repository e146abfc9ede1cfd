"""What players' hands mean, as docs/reference/rare-species.md describes it."""
