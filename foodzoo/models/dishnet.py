DishNet=None
