"""The client for language models. A model's reply is untrusted text, and is never evidence."""
