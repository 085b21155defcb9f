// With no stated dimensions, it takes the vectors of any model.
CREATE VECTOR INDEX graphcat_meaning IF NOT EXISTS FOR (d:Document) ON d.embedding
OPTIONS {indexConfig: {`vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false}}
