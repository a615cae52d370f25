tamis_add_objects(tamis-formats tamis-io
    durable.c file.c input.c local.c output.c path.c storage.c system.c tmpfs.c)
