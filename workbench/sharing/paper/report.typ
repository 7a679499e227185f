#import "flow.typ": *
#show: styled
#flow(data.body)
