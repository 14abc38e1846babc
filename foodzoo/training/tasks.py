from foodzoo.training.classify import classify
TASKS={"classify":classify}
