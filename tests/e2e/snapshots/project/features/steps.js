Given('{int} paid order(s)', f); Then(/(?!x)y/, f)
