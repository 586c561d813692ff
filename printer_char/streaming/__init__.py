"""Lists and images through the model, in constant memory."""
