### What can go wrong with search: its index, its embedders and the built-in model.

## The built-in model's file

encoder_damaged = the model's file is damaged: { $cause }
encoder_not_unigram = the tokenizer is not a unigram model
encoder_tensor_missing = it has no { $name }
encoder_token_without_vector = a token has no vector

## The index

index_failed = the search index could not be read or written: { $cause }
index_cancelled = indexing was cancelled
index_damaged = it is damaged, or from another version
index_vector_lengths_differ = the embedder gave vectors of different lengths

## Embedders

embedder_server_failed = the embeddings server failed: { $cause }
embedder_unwritable = cannot write { $path }: { $cause }
embedder_download_failed = the embedding model could not be downloaded: { $cause }; if Hugging Face is unreachable, set HF_ENDPOINT to a mirror
embedder_offline = the embedding model has not been downloaded, and HF_HUB_OFFLINE is set
embedder_wrong_checksum = the downloaded embedding model has the wrong checksum
fastembed_cannot_load = fastembed cannot load { $name }: { $cause }
fastembed_no_runtime = fastembed needs ONNX Runtime, which could not be loaded: { $cause }
fastembed_no_runtime_help = install it, for example with `pip install onnxruntime`, and set ORT_DYLIB_PATH to its shared library; the built-in embedder needs neither
fastembed_unknown_model = fastembed has no model `{ $name }`
fastembed_unknown_model_help = the available models are { $names }
