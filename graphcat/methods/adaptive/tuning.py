"""Every tuned constant of the adaptive method, each with what it trades.

Weights apply to scores that are scaled to unit spread. `benchmarks/accuracy.py` measures them.
"""

# The sample that is learnt from. Larger learns a little more, in quadratic time and memory.
SAMPLE = 8000
SAMPLE_CELLS = 12_000_000  # documents times categories; shrinks the sample for large taxonomies
SAMPLE_AT_LEAST = 200

# The seed, from the names.
NAME_BIAS = 0.2  # of a name's mean score is removed; all of it would force equal class sizes
PROFILE = 0.2  # Wetzker's cosine; more helps jargon, and hurts short texts
PROFILE_FADE = 10  # documents a category at which profiles get half of that weight
MENTION_FIRST = 0.3  # a name in the text, in the first round
MENTION = 0.55  # and later; more helps where authors name their topic, and hurts elsewhere
USUAL_NAMING = 0.3  # the share of documents naming their guess at which mentions weigh as above

# Self-training.
ROUNDS = 10  # more changes little
SHARPNESS = 0.25  # the softmax temperature of training labels
SEED = 0.6  # the seed's weight at 50 documents a category; less drifts, and more learns less
SEED_FADE = 0.4  # how quickly that weight falls as documents a category grow
NAME_DOCUMENTS = 2.0  # a name counts as this many documents in its centroid
BAYES_SMOOTHING = 0.3  # of the mean class's mass
FEW_WORDS = 1.0  # added to a text's length, so that one known word cannot decide it
VOTE = 0.35  # the neighbours' labels; more follows clusters, and swallows small categories
SIZE = 0.6  # the log of a category's size; more helps skewed collections, and hurts even ones
SIZE_SLACK = 0.6  # of that log earns nothing, lest a slightly large category swallow its siblings

# Corrections.
TAUGHT_DOCUMENTS = 1.5  # a corrected document counts as this many
TAUGHT = 1.1  # kernel ridge on them, added to the seed; more lets odd corrections move too much
ADDED = 0.25  # the share of a document that a tag from `correct --add` takes
RIDGE = 1.0  # more makes each correction reach further, and fit less exactly
TAUGHT_FADE = 220  # documents a category, above which that weight falls
TAUGHT_CENTRING = 0.3  # of its mean is removed, lest one much-corrected category swamp all
TAUGHT_AT_MOST = 3000  # the ridge is cubic in this

# Tags.
TEMPERATURE = 0.66  # times the fourth root of the mean top score, this calibrates confidence
SPARSE_TEMPERATURE = 0.7  # it falls to this share where too few documents sharpen each category
UNSURE = 0.3  # a guess under this gives way to its parent; higher gives up more right guesses
SURE_ENOUGH = 0.38  # for a further tag: under half of the usual F1, one more stops paying
MOST_TAGS = 5
OFF_TOPIC_GAP = 0.18  # under the median fit; smaller leaves more real documents untagged
OFF_TOPIC_SHARE = 0.15  # of the median fit, for broad names whose cosines are all low
GOOD_FIT = 0.22  # a cosine that always fits, however high the median
CATCH_ALL_SHARE = 0.5  # the same where the user has an "Other" to take such documents
UNSURE_SHARE = 0.7  # and where even the branch is unsure; higher drops more right tags
INNER_DOUBT = 0.55  # a guess under this may give way to a parent whose own name fits better
INNER_LEAD = 0.06  # by which a parent's name must beat all below it to be the answer itself
SECOND_TOPIC = 0.22  # its least weight in the document's vector; lower gives more, and wronger
UNRELATED = 0.15  # the cosine between two centroids under which they are separate topics
SECOND_CONFIDENCE = 0.1  # the least probability of such a second topic
NAMED_FIT = 0.05  # added to the fit for each unit of the guess's mentions, which the model may miss
LEAST_FIT = 0.2  # a fit counts as at least this, as near zero it is mostly noise
POOR_FIT = 0.75  # of the median fit, under which it matters whether a document has company
POOR_COSINE = 0.29  # and as a cosine
ENOUGH_COMPANY = 60  # in a sample smaller than this, lacking company says less
LONELY = 0.7  # of the median similarity to neighbours, under which it has little
