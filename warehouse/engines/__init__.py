"""One adapter an engine, each behind `warehouse.protocol.Warehouse`."""
