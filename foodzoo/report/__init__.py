"""What people look at: drawings, plots, tables and pages."""
