"""A regular package, or the `tests` that one of Orange's dependencies installs would hide it."""
