"""`evalsheet init`: a first card, from what a file of predictions shows and from the user where it shows too little."""
