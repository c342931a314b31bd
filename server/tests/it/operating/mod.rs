mod nodes;
mod reconciler;
mod status;
