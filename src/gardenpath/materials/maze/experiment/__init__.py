"""The files that participants' browsers run."""
