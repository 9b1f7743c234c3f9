"""Plain widgets that take values and emit signals. They know no document."""
