//! The published model that is built in. Everything that is specific to it is described here.

/// A BERT with learned positions and bf16 weights, whose vector for a text is the last state of its first token.
pub struct Model {
    /// Names the converted file in the user's cache.
    pub name: &'static str,
    /// The repository on Hugging Face.
    pub repository: &'static str,
    pub revision: &'static str,
    pub weights_sha256: &'static str,
    pub tokenizer_sha256: &'static str,
    /// The length of a vector.
    pub width: usize,
    /// The width of a layer's feed-forward part.
    pub inner_width: usize,
    pub layers: usize,
    pub heads: usize,
    pub norm_epsilon: f32,
    /// The row of the position table that belongs to a text's first token.
    pub first_position: usize,
    pub start_token: u32,
    pub end_token: u32,
    /// The rest of a longer text is ignored.
    pub max_tokens: usize,
}

pub const MODEL: Model = Model {
    name: "granite-107m",
    repository: "ibm-granite/granite-embedding-107m-multilingual",
    revision: "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    weights_sha256: "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
    tokenizer_sha256: "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78",
    width: 384,
    inner_width: 1536,
    layers: 6,
    heads: 12,
    norm_epsilon: 1e-12,
    first_position: 2,
    start_token: 0,
    end_token: 2,
    max_tokens: 128,
};

pub const WIDTH: usize = MODEL.width;
