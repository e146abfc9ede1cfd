"""The screens that put tags on cards, make own boxes and name their cards, and the owner's page that drives them."""
