"""The UI toolkit shared by all widgets. `panel` and `controls` are the entry points."""
