"""The networks, as Gluon blocks. Nothing here touches a file or the network."""
