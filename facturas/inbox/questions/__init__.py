"""One module for each question. A question reads one `View`, and changes nothing."""
