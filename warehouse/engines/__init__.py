"""An adapter for each engine. They all implement `warehouse.protocol.Warehouse`."""
