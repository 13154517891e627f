"""What every layer needs: matrices, slots, blocks of work, limits, wording and safe writing."""
