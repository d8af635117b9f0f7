"""The definitions of the features. A new feature is one entry here and its cases in the tests."""
