"""Named questions to git, one module per subject. No code outside this package knows its flags."""
