"""What other tools call things that cdot has, so that their words lead to ours."""

from __future__ import annotations

#: Each topic of ours, and the words for it or for its nearest counterpart.
_WORDS = {
    "cluster like": "predict transform assign apply deploy inference scoring outliers anomaly",
    "view scatter": "umap tsne geo embedding projection mds pcoa nmds ordination biplot dimplot",
    "report stability": "consensus clusterboot robustness resampling consensusclusterplus",
    "cluster gmm": "gaussianmixture mixture mclust em bic",
    "cluster hcm": "minibatchkmeans lloyd kmeansconstrained balanced capacity",
    "cluster fcm": "cmeans fanny soft mfuzz",
    "cluster kmedoids": "pam clara fasterpam kmodes kprototypes",
    "cluster hdbscan": "dbscan optics density meanshift noise",
    "cluster ward": "hclust agglomerative agglomerativeclustering hierarchical linkage cutree",
    "cluster average": "upgma",
    "cluster weighted": "wpgma mcquitty",
    "cluster nj": "neighborjoining neighbourjoining phylogeny",
    "cluster leiden": "louvain communities community modules infomap findclusters",
    "cluster spectral": "spectralclustering ncut",
    "cluster itcc": "biclustering coclustering",
    "cluster by": "groupby",
    "cluster auto": "elbow nclusters nbclust topics lda bertopic",
    "view heatmap": "clustermap pheatmap complexheatmap dsm",
    "view tree": "ggtree phylogram newick outgroup",
    "view lines": "timeseries series parallelcoordinates",
    "view panels": "subplot subplots facet patchwork figsize",
    "report profiles": "markers findmarkers rankgenesgroups describe importance",
    "report crosstab": "confusion confusionmatrix contingency",
    "report scores": "metrics inertia evaluate",
    "scale zscore": "standardscaler standardize standardise normalize normalise",
    "scale minmax": "minmaxscaler",
    "scale pca": "svd truncatedsvd prcomp",
    "scale tfidf": "tfidfvectorizer",
    "distance names": "dedupe deduplicate duplicates recordlinkage fuzzymatch stringgrouper",
    "distance semantic": "embeddings sbert sentencetransformers",
    "distance edit": "levenshtein",
    "distance pearson": "correlation",
    "distance manhattan": "cityblock l1",
    "distance haversine": "latitude longitude",
    "data": "read readcsv load import impute fillna dropna csv graphml gexf gml gct fasta",
    "derive": "mutate eval compute",
    "keep": "filter subset query select",
    "join": "merge",
    "expect": "assert lint importlinter archunit rules",
    "save": "export write savefig tocsv model html xlsx excel parquet pdf svg png clustername",
}


def our_word(word: str) -> str | None:
    """`fit_predict`, `t-SNE` and `KMeansConstrained` are matched by their letters alone."""
    letters = "".join(filter(str.isalnum, word.lower())).removeprefix("fit")
    return next((ours for ours, theirs in _WORDS.items() if letters in theirs.split()), None)
