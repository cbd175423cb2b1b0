"""From a ledger to what people read: cells, terminal text, JSON and pages."""
