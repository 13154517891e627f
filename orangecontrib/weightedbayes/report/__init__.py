"""What people read of a model: effects, reasons, summaries and plots."""
