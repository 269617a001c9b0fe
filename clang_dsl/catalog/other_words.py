"""What other tools call things that cdot has, so that their words lead to ours."""

from __future__ import annotations

from collections.abc import Iterable

#: Each topic of ours, and the words for it or for its nearest counterpart.
_WORDS = {
    "cluster like": (
        "dask predict transform assign apply deploy inference scoring outliers anomaly"
        " isolationforest novelty pickle joblib knn"
    ),
    "view scatter": (
        "umap tsne geo projection mds pcoa nmds ordination biplot dimplot isomap"
        " scatterplot perplexity hue featureplot"
    ),
    "report stability": "consensus clusterboot robustness resampling consensusclusterplus",
    "cluster gmm": "gaussianmixture mixture mclust em bic predictproba probability",
    "cluster hcm": (
        "minibatchkmeans lloyd kmeansconstrained balanced capacity birch som clustercenters"
        " centroids maxiter"
    ),
    "cluster fcm": "cmeans fanny soft mfuzz",
    "cluster kmedoids": "pam clara fasterpam kmodes kprototypes affinitypropagation exemplars",
    "cluster hdbscan": "dbscan optics density meanshift noise eps minsamples minpts",
    "cluster ward": (
        "hclust agglomerative agglomerativeclustering hierarchical linkage cutree fcluster agnes"
    ),
    "cluster average": "upgma",
    "cluster weighted": "wpgma mcquitty",
    "cluster nj": "neighborjoining neighbourjoining phylogeny raxml iqtree bionj fasttree",
    "cluster leiden": (
        "louvain communities community modules infomap findclusters seurat network modularityclass"
    ),
    "cluster spectral": "spectralclustering ncut",
    "cluster itcc": "biclustering coclustering nmf",
    "cluster by": "groupby",
    "cluster auto": (
        "elbow nclusters nbclust topics lda bertopic gapstatistic kneed gridsearch segments"
        " segmentation"
    ),
    "view heatmap": "clustermap pheatmap complexheatmap dsm wgcna",
    "view tree": "ggtree phylogram newick outgroup",
    "view lines": "timeseries series parallelcoordinates",
    "view panels": "subplot subplots facet patchwork figsize",
    "report profiles": "markers findmarkers rankgenesgroups describe importance",
    "report crosstab": "confusion confusionmatrix contingency",
    "report scores": "metrics inertia evaluate silhouettescore daviesbouldin dunn calinskiharabasz",
    "scale zscore": "standardscaler standardize standardise normalize normalise robustscaler",
    "scale minmax": "minmaxscaler",
    "scale pca": "svd truncatedsvd prcomp",
    "scale tfidf": "tfidfvectorizer",
    "distance names": (
        "dedupe deduplicate duplicates recordlinkage fuzzymatch stringgrouper fuzzywuzzy"
        " rapidfuzz splink jaro jarowinkler soundex"
    ),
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
    "save": "export write savefig tocsv model html xlsx excel parquet pdf svg png clustername json",
    "view summary": "layers toposort condensation wordcloud",
    "report cycles": "scc circular feedbackarcset",
    "silhouette": "silhouettesamples",
    "ari": "adjustedrandscore adjustedrandindex",
    "nmi": "normalizedmutualinfoscore",
    "degree": "centrality pagerank",
    "scale log": "log1p boxcox",
    "distance words": "countvectorizer bagofwords",
    "distance braycurtis": "bray vegdist",
    "distance": "pdist cdist dist",
    "distance gower": "daisy",
    "categorical": "onehot onehotencoder getdummies",
    "pivot": "pivottable pivotwider long",
    "seed": "randomstate setseed",
    "restarts": "ninit nstart",
    "height": "threshold distancethreshold",
    "min_size": "minclustersize",
    "colormap": "cmap",
    "colors": "palette colour legend",
    "label": "title",
    "fontname": "font",
    "theme": "dark",
    "view": "plot figure",
    "cautions": "warning",
    "keep top": "head nlargest",
}


def our_word(word: str, ours: Iterable[str] = ()) -> str | None:
    """`fit_predict`, `t-SNE`, `heat map` and `outlier` are matched by their letters alone."""
    topics = {_letters(name): name for name in ours}
    topics |= {_letters(it): topic for topic, theirs in _WORDS.items() for it in theirs.split()}
    return topics.get(_letters(word))


def _letters(word: str) -> str:
    letters = "".join(filter(str.isalnum, word.lower())).removeprefix("fit")
    return letters.removesuffix("s") if len(letters) > 4 else letters
