"""How the steps are taken: on what cores, for what day, and what users are told of them."""
