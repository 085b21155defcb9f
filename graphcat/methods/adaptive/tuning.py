"""The tuned constants of the names-only model. `benchmarks/accuracy.py` measures them.

The weights apply to scores that are scaled to a standard deviation of 1.
"""

# The sample that is learnt from. A larger one learns a little more, in quadratic time and memory.
SAMPLE = 8000
SAMPLE_CELLS = 12_000_000  # documents times categories; shrinks the sample for large taxonomies

# What the names say.
PROFILE = 0.2  # the weight of Wetzker's cosine; more helps jargon, and hurts short texts
PLAIN_NAME = 0.1  # of the uncentred cosine, at 50 documents a category; it grows as they get fewer
ONE_TOPIC = 3.0  # is added to that where one name leads throughout the collection
MENTION = 0.5  # of a name in the text; more helps where authors name their topic
USUAL_NAMING = 0.3  # the share of documents naming their guess at which mentions weigh as above
NO_EVIDENCE = 30.0  # for each unit of cosine by which an unused name falls short of the others

# Self-training.
ROUNDS = 10  # more changes little
SHARPNESS = 0.25  # the softmax temperature of the labels; sharper locks early mistakes in
NAME_WEIGHT = 0.4  # of the names, at 50 documents a category; less drifts, and more learns less
NAME_FADE = 0.4  # how quickly that weight falls as the documents of a category grow
NAME_DOCUMENTS = 3.0  # a name counts as this many documents in its category's centroid
SMOOTHING = 0.15  # of naive Bayes, as a share of the mean category's words
VOTE = 0.7  # of the neighbours' labels; more follows clusters, and swallows small categories
SIZE = 0.8  # of the log of a category's size; more helps skewed collections, and hurts even ones
SIZE_SLACK = 0.6  # of that log earns nothing, lest a slightly larger category swallow its siblings
