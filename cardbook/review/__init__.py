"""`cardbook review`: a local web page for marking a graded folder by hand."""
